heed_module(gate USES analysis catalog config ledger policy secrets)
