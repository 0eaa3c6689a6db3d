"""Files as helpdesks export them. Only `loading/` touches the database; the simulator reads through the rest."""
