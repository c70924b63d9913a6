"""Request notes, and the receipts for them."""
