"""Files to take away: the workbook, the report and pictures."""
