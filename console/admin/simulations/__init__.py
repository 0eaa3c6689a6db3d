from console.admin.simulations import pages

__all__ = ["pages"]
