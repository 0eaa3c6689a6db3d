"""Every way a ticket is created or changed."""
