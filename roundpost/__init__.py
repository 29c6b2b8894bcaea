"""The only name that Roundpost takes in site-packages. The wheel carries the other packages inside it."""
