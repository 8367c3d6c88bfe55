from tests.anchors.conftest import shop

__all__ = ["shop"]
