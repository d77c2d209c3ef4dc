"""Cost functions, update rules and the loop that descends. Needs only numpy."""
