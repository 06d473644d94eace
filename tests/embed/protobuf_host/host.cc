// Usage: host MODEL TEXT. Encodes the text, sends its ids through a protobuf message, and prints
// what they decode to.
#include <google/protobuf/struct.pb.h>
#include <textmill/encoder.h>

#include <iostream>

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const textmill::Tokenizer tokenizer = textmill::Tokenizer::Load(argv[1]).value();
  std::vector<int32_t> ids = textmill::Encoder::Create(tokenizer).value().Encode(argv[2]).value();

  google::protobuf::ListValue sent;
  for (const int32_t id : ids) sent.add_values()->set_number_value(id);
  google::protobuf::ListValue received;
  if (!received.ParseFromString(sent.SerializeAsString())) return 1;
  ids.clear();
  for (const auto& value : received.values()) {
    ids.push_back(static_cast<int32_t>(value.number_value()));
  }
  std::cout << tokenizer.Decode(ids).value() << '\n';
}
