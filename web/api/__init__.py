"""REST framework's parts as this API uses them, and their bridge to the pydantic shapes."""
