heed_module(analysis USES catalog effects languages shell world)
