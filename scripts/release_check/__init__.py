"""Holds a build against a release. scripts/check-release runs it."""
