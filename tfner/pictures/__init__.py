"""Entities on a terminal and in HTML, trees in SVG, and the report that holds them."""
