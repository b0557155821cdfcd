"""The checks behind `holdshort.receipts`."""
