"""Tables, charts and HTML that the views share."""
