def sql() -> None:
    pass
