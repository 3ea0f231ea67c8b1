#pragma once

#include <span>

#include "report/results/common.hpp"

namespace serialab::report {

std::vector<result::TxnName> txnNames(const Names& names, std::span<const TxnId> txns);

/// 1234567 as 1,234,567.
std::string groupedDigits(std::string digits);

/// A name of ours, for the middle of a sentence.
std::string uncapitalized(std::string_view name);

inline constexpr size_t longestUncut = 100;

/// A longer key or value, without its middle.
std::string shortened(const std::string& text);

/// "a", "a and b", "a, b and c"; past `most` words, "a, b and 7 more".
std::string listed(const std::vector<std::string>& words, size_t most = 8);
std::string listed(const Names& names, std::span<const TxnId> txns);

/// JavaScript's numbers are exact only up to 2^53.
result::Count countOf(const std::string& digits);

/// Adds an element to a list that is left out of a result while it is empty.
template <class T>
void append(std::optional<std::vector<T>>& list, std::type_identity_t<T> element) {
  (list ? *list : list.emplace()).push_back(std::move(element));
}

}  // namespace serialab::report
