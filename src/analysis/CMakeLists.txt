heed_module(analysis USES catalog effects languages shell sql world)
