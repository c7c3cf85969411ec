"""Deciding which sentences make which point, and on which side."""
