"""The REST door. It calls the same actions and access rules as the pages."""
