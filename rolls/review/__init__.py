"""The log the next day: filters, the recap, luck and exports."""
