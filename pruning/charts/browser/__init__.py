"""Charts in a browser: the player, and a page that holds one."""
