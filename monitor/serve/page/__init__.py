"""The status page: HTML and SVG made on the server, with no outside assets."""
