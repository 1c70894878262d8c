heed_module(gate USES analysis catalog config ledger policy presence preview rehearsal remote secrets undo)
heed_embed(heed_gate heed_sample_workspace ${PROJECT_SOURCE_DIR}/catalog/sample-workspace.sh)
