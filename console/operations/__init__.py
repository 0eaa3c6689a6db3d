"""The operations view, which is the home page of the admin."""
