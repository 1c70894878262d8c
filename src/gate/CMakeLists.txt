heed_module(gate USES analysis catalog config ledger policy preview rehearsal remote secrets undo)
heed_embed(heed_gate heed_sample_workspace ${PROJECT_SOURCE_DIR}/catalog/sample-workspace.sh)

# The SDK too must tell a person from an agent, and links nothing else of the gate.
add_library(heed_presence STATIC presence.cpp)
target_link_libraries(heed_presence PUBLIC heed_consent heed_os)
get_target_property(sources heed_gate SOURCES)
list(FILTER sources EXCLUDE REGEX "/presence\\.cpp$")
set_target_properties(heed_gate PROPERTIES SOURCES "${sources}")
target_link_libraries(heed_gate PUBLIC heed_presence)
