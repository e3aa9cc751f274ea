"""Proves error bounds from the algorithms' own source. docs/proofs.md describes the method."""
