dist_man1_MANS = man/brcc.1 man/brook-info.1
