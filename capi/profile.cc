#include "textmill/profile.h"

#include "boundary.h"
#include "handles.h"
#include "textmill/profile_c.h"

using namespace textmill;
using namespace textmill::capi;

struct textmill_profile : HandleOf<HandleKind::kProfile> {
  Profile value;
};

textmill_status textmill_profile_create(const textmill_dataset* dataset,
                                        const textmill_dataset* against,
                                        const textmill_tokenizer* tokenizer,
                                        const textmill_dataset* again, textmill_text options,
                                        const textmill_monitor* monitor, textmill_profile** out,
                                        textmill_error* error) {
  return GiveHandle(out, error, [&]() -> absl::StatusOr<Profile> {
    TEXTMILL_REQUIRE(dataset);
    TEXTMILL_REQUIRE_IF_GIVEN(against);
    TEXTMILL_REQUIRE_IF_GIVEN(tokenizer);
    TEXTMILL_REQUIRE_IF_GIVEN(again);
    TEXTMILL_ASSIGN_OR_RETURN(const auto parsed, ParseOptions<ProfileOptions>(options));
    TEXTMILL_ASSIGN_OR_RETURN(const Monitor watch, MonitorOf(monitor));
    return Profile::Of(dataset->value, parsed,
                       {OptionalValue(against), OptionalValue(tokenizer), OptionalValue(again)},
                       watch);
  });
}

textmill_status textmill_profile_merge(const textmill_profile* const* shards, size_t count,
                                       textmill_profile** out, textmill_error* error) {
  return GiveHandle(out, error, [&]() -> absl::StatusOr<Profile> {
    TEXTMILL_ASSIGN_OR_RETURN(const std::span given, CheckedSpan(shards, count, "shards"));
    std::vector<Profile> profiles;
    for (const textmill_profile* shard : given) {
      TEXTMILL_REQUIRE(shard);
      profiles.push_back(shard->value);
    }
    return Profile::Merge(profiles);
  });
}

textmill_status textmill_profile_report(const textmill_profile* profile, textmill_text options,
                                        textmill_string* out, textmill_error* error) {
  return GiveString(out, error, [&]() -> absl::StatusOr<std::string> {
    TEXTMILL_REQUIRE(profile);
    TEXTMILL_ASSIGN_OR_RETURN(const auto parsed, ParseOptions<ReportOptions>(options));
    return profile->value.Report(parsed);
  });
}

textmill_status textmill_profile_save(const textmill_profile* profile, textmill_text path,
                                      textmill_error* error) {
  return Guard(error, [&]() -> absl::Status {
    TEXTMILL_REQUIRE(profile);
    TEXTMILL_REQUIRE(path);
    return profile->value.Save(std::string(View(path)));
  });
}

textmill_status textmill_profile_to_bytes(const textmill_profile* profile, textmill_string* out,
                                          textmill_error* error) {
  return GiveString(out, error, [&]() -> absl::StatusOr<std::string> {
    TEXTMILL_REQUIRE(profile);
    return profile->value.ToBytes();
  });
}

textmill_status textmill_profile_load(textmill_text path, textmill_profile** out,
                                      textmill_error* error) {
  return GiveHandle(out, error, [&]() -> absl::StatusOr<Profile> {
    TEXTMILL_REQUIRE(path);
    return Profile::Load(std::string(View(path)));
  });
}

textmill_status textmill_profile_from_bytes(textmill_text bytes, textmill_profile** out,
                                            textmill_error* error) {
  return GiveHandle(out, error, [&]() -> absl::StatusOr<Profile> {
    TEXTMILL_REQUIRE(bytes);
    return Profile::FromBytes(View(bytes));
  });
}

void textmill_profile_free(textmill_profile* profile) { FreeHandle(profile); }
