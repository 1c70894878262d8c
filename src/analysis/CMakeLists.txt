heed_module(analysis USES catalog effects languages registered shell sql world)
