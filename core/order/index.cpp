#include "order/index.hpp"

namespace serialab::order {
namespace {

template <class T>
Groups<uint32_t, uint32_t> indexesBy(uint32_t keyCount, const std::vector<T>& list, uint32_t T::* key) {
  Groups<uint32_t, uint32_t>::Entries entries;
  entries.reserve(list.size());
  for (uint32_t i = 0; i < list.size(); ++i) entries.emplace_back(list[i].*key, i);
  return {keyCount, entries};
}

}  // namespace

Index::Index(const Problem& problem)
    : readsBy(indexesBy(problem.nodeCount(), problem.reads, &Read::reader)),
      openReadsBy(indexesBy(problem.nodeCount(), problem.openReads, &OpenRead::reader)),
      writesBy(indexesBy(problem.nodeCount(), problem.writes, &Write::writer)),
      openReadsOf(indexesBy(problem.itemCount, problem.openReads, &OpenRead::item)) {
  Groups<uint32_t, Node>::Entries writers;
  for (Write write : problem.writes) writers.emplace_back(write.item, write.writer);
  writersOf = {problem.itemCount, writers};
}

}  // namespace serialab::order
