#include <vector>

#include "bindings.h"
#include "textmill/profile_c.h"

namespace textmill::python {
namespace {

using Profile = Handle<textmill_profile, textmill_profile_free>;

Profile CreateProfile(const Dataset& dataset, const Dataset* against, const Tokenizer* tokenizer,
                      const Dataset* again, const nb::bytes& options, nb::handle progress) {
  const Monitor monitor(progress);
  return CallFor<Profile>([&](auto out, auto error) {
    return textmill_profile_create(dataset.get(), GetIfAny(against), GetIfAny(tokenizer),
                                   GetIfAny(again), View(options), monitor.get(), out, error);
  });
}

Profile MergeProfiles(const nb::tuple& given) {
  std::vector<const textmill_profile*> shards;
  for (const nb::handle shard : given) shards.push_back(nb::cast<const Profile&>(shard).get());
  return CallFor<Profile>([&](auto out, auto error) {
    return textmill_profile_merge(shards.data(), shards.size(), out, error);
  });
}

template <auto kOpen>
Profile OpenProfile(const nb::bytes& source) {
  return CallFor<Profile>([&](auto out, auto error) { return kOpen(View(source), out, error); });
}

nb::object ProfileReport(const Profile& profile, const nb::bytes& options) {
  return CallForStr([&](auto out, auto error) {
    return textmill_profile_report(profile.get(), View(options), out, error);
  });
}

void SaveProfile(const Profile& profile, const nb::bytes& path) {
  Call([&](auto error) { return textmill_profile_save(profile.get(), View(path), error); });
}

nb::bytes ProfileBytes(const Profile& profile) {
  String bytes;
  Call([&](auto error) { return textmill_profile_to_bytes(profile.get(), bytes.out(), error); });
  return bytes.ToBytes();
}

}  // namespace

void BindProfile(nb::module_& module) {
  constexpr auto kOrNone = nb::arg().none();
  nb::class_<Profile>(module, "Profile")
      .def_static("create", CreateProfile, nb::arg(), kOrNone, kOrNone, kOrNone, nb::arg(), kOrNone)
      .def_static("merge", MergeProfiles)
      .def_static("load", OpenProfile<textmill_profile_load>)
      .def_static("from_bytes", OpenProfile<textmill_profile_from_bytes>)
      .def("report", ProfileReport)
      .def("save", SaveProfile)
      .def("to_bytes", ProfileBytes);
}

}  // namespace textmill::python
