"""The HTML report around the sections that the analyses bring, and tables for LaTeX."""
