heed_module(analysis USES effects world)
