"""Other ways to route, served by the same gunicorn as the product."""
