"""An app whose scorer has a parameter of every kind. Only the web process of the browser tests installs it."""
