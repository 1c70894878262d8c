#include "secrets/anchors.hpp"
#include "secrets/key_block.hpp"
#include "secrets/next_line.hpp"
#include "secrets/secrets.hpp"
#include "secrets/shapes.hpp"
#include "secrets/values.hpp"

namespace heed::secrets {
namespace {

// The end of the first line that may leave a quote open. Comments and heredocs make it unsafe to go on
// counting.
std::size_t end_of_sure_quoting(std::string_view text) {
  for (std::size_t start = 0, end = 0; (end = text.find('\n', start)) != std::string_view::npos;
       start = end + 1) {
    const std::string_view line = text.substr(start, end - start);
    if (View(line).open_quote(line.size()) != '\0') return end;
  }
  return text.size();
}

// Masks one stretch of text. It may read all of `text`, and may stop past the limit, at the end of a secret.
class Scan {
 public:
  Scan(std::string_view text, Setting setting, ScanState& state, std::string& output)
      : text_(text), setting_(setting), state_(state), output_(output) {}

  // Gives the position at which to go on.
  std::size_t run(std::size_t from, std::size_t limit) {
    at_ = copied_ = from;
    while (at_ < limit) {
      if (state_.dropping != Alphabet::none) {
        drop(limit);
        continue;
      }
      if (state_.block_patience == 0 && !awaits_value()) at_ = next_anchor(text_, at_, limit);
      if (at_ < limit) step();
    }
    output_.append(text_.substr(copied_, at_ - copied_));
    return at_;
  }

 private:
  bool awaits_value() const { return state_.awaited.form != Awaited::Form::none; }

  void drop(std::size_t limit) {
    const View view(text_);
    while (at_ < limit && view.is_in(at_, state_.dropping)) ++at_;
    if (at_ < limit) state_.dropping = Alphabet::none;
    copied_ = at_;
  }

  void step() {
    const std::size_t origin = at_ - std::min(at_, look_back);
    const std::size_t anchor = at_ - origin;
    if (line_end_ <= at_) line_end_ = std::min(text_.find('\n', at_), text_.size());
    const View view(text_.substr(origin, anchor + std::min(look_ahead, line_end_ - at_)), setting_);
    Finding found = state_.block_patience > 0 ? find_key_material(view, anchor, state_) : std::nullopt;
    if (!found && awaits_value() && view[anchor - 1] == '\n')
      found = find_awaited_value(view, anchor, state_.awaited);
    for (const Trigger* trigger = first_trigger(text_, at_); trigger != nullptr && !found;
         trigger = next_trigger(*trigger)) {
      if (trigger->offset <= anchor) found = examine(view, anchor - trigger->offset, *trigger);
    }
    if (!found) {
      ++at_;
      return;
    }
    output_.append(text_.substr(copied_, origin + found->start - copied_)).append(stars);
    at_ = copied_ = origin + found->end;
    state_.dropping = found->alphabet;
  }

  Finding examine(const View& view, std::size_t at, const Trigger& trigger) {
    switch (trigger.kind) {
      case Trigger::Kind::shape: return find_shape(view, at, shapes[trigger.index]);
      case Trigger::Kind::keyword: {
        const Keyword& keyword = keywords[trigger.index];
        const auto name =
            view.has_folded(at, keyword.word) ? secret_name_at(view, at, keyword) : std::nullopt;
        if (!name) return std::nullopt;
        if (state_.awaited.form != Awaited::Form::block) {
          if (const Awaited next = value_awaited_after(view, *name); next.form != Awaited::Form::none)
            state_.awaited = next;
        }
        return find_named_value(view, *name);
      }
      case Trigger::Kind::url: return view.has(at, "://") ? find_url_password(view, at + 3) : std::nullopt;
      case Trigger::Kind::bearer:
        return view.has_folded(at, "bearer ") ? find_bearer_token(view, at + 7) : std::nullopt;
      case Trigger::Kind::flag: return view.has(at, " -") ? find_password_flag(view, at + 2) : std::nullopt;
      case Trigger::Kind::key_block:
        if (private_key_header_end(view, at)) enter_key_block(state_);
        return std::nullopt;
    }
    return std::nullopt;
  }

  std::string_view text_;
  Setting setting_;
  ScanState& state_;
  std::string& output_;
  std::size_t at_ = 0;
  std::size_t line_end_ = 0;
  // All before this is in the output, or dropped.
  std::size_t copied_ = 0;
};

}  // namespace

std::string mask(std::string_view text) {
  std::string output;
  ScanState state;
  const std::size_t unsure = Scan(text, Setting::command, state, output).run(0, end_of_sure_quoting(text));
  Scan(text, Setting::command_in_quotes, state, output).run(unsure, text.size());
  return output;
}

std::string mask_output(std::string_view text) {
  std::string output;
  ScanState state;
  Scan(text, Setting::output, state, output).run(0, text.size());
  return output;
}

void StreamMasker::feed(std::string_view chunk, std::string& output) {
  window_.append(chunk);
  const std::string_view tail = chunk.substr(chunk.size() - std::min(chunk.size(), look_ahead));
  const std::size_t line_end = tail.rfind('\n');
  const std::size_t held = line_end == std::string_view::npos ? look_ahead : tail.size() - line_end - 1;
  const std::size_t limit = window_.size() - std::min(window_.size(), held);
  settled_ = Scan(window_, Setting::output, state_, output).run(settled_, limit);
  const std::size_t forgotten = settled_ - std::min(settled_, look_back);
  window_.erase(0, forgotten);
  settled_ -= forgotten;
}

void StreamMasker::finish(std::string& output) {
  Scan(window_, Setting::output, state_, output).run(settled_, window_.size());
  *this = {};
}

}  // namespace heed::secrets
