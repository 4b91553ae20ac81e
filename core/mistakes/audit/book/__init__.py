"""A workbook as Excel stored it: cells, formulas and names, and what its formulas refer to."""
