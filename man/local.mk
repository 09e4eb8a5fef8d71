dist_man1_MANS = man/brcc.1
