// A driver with one CPU and one card for each architecture in MOCK_CARDS, separated by spaces.
#include <hsa/hsa.h>

#include <cstdlib>
#include <cstring>
#include <sstream>
#include <string>
#include <vector>

static std::vector<std::string> agents() {
  const char* cards = std::getenv("MOCK_CARDS");
  std::istringstream list(cards ? cards : "");
  std::vector<std::string> names{"cpu"};
  for (std::string card; list >> card;) names.push_back("amdgcn-amd-amdhsa--" + card);
  return names;
}

hsa_status_t hsa_init() {
  return agents().size() > 1 ? HSA_STATUS_SUCCESS : HSA_STATUS_ERROR_OUT_OF_RESOURCES;
}

hsa_status_t hsa_iterate_agents(hsa_status_t (*visit)(hsa_agent_t, void*), void* data) {
  for (uint64_t handle = 0; handle < agents().size(); ++handle) visit({handle}, data);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_agent_get_info(hsa_agent_t agent, hsa_agent_info_t attribute, void* value) {
  if (attribute == HSA_AGENT_INFO_DEVICE) {
    *static_cast<hsa_device_type_t*>(value) = agent.handle ? HSA_DEVICE_TYPE_GPU : HSA_DEVICE_TYPE_CPU;
  } else if (attribute == HSA_AGENT_INFO_ISA) {
    *static_cast<hsa_isa_t*>(value) = {agent.handle};
  } else {
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_isa_get_info_alt(hsa_isa_t isa, hsa_isa_info_t attribute, void* value) {
  const std::string name = agents().at(isa.handle);
  if (attribute == HSA_ISA_INFO_NAME_LENGTH) {
    *static_cast<uint32_t*>(value) = name.size();
  } else if (attribute == HSA_ISA_INFO_NAME) {
    std::memcpy(value, name.data(), name.size());
  } else {
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
  return HSA_STATUS_SUCCESS;
}
