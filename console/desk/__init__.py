"""The page that agents work in."""
