"""Made-up data for the manual. The folder is installed too, since the page offers them as examples."""
