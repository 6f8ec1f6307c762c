HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f"  # For use inside [...].
