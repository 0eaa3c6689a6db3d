import environ

env = environ.Env()


def text(name: str) -> str:
    # env.str() would read a secret that starts with "$" as the name of another variable.
    return str(env.ENVIRON.get(name, ""))


def names(name: str, default: str = "") -> list[str]:
    return (text(name) or default).replace(",", " ").split()
