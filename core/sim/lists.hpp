#pragma once

#include "model/ids.hpp"

namespace serialab::sim {

/// Doubly linked lists in one flat array. There is a list for each `Head`, and a `Node` is in at most one of them.
/// Where there is no node to return, the answer is `Node{none}`.
template <class Head, class Node>
class Lists {
 public:
  /// The loop's body may remove the node that it is at.
  struct Range {
    struct Iterator {
      const Lists* lists;
      Node at;
      Node following = at == Node{none} ? at : lists->next(at);
      Node operator*() const { return at; }
      void operator++() { *this = {lists, following}; }
      bool operator==(const Iterator& other) const { return at == other.at; }
    };
    const Lists* lists;
    Node first;
    Iterator begin() const { return {lists, first}; }
    Iterator end() const { return {lists, Node{none}}; }
  };

  Lists() = default;
  Lists(uint32_t heads, uint32_t nodes) : links_(heads + nodes), heads_(heads) {
    for (uint32_t at = 0; at < links_.size(); ++at) links_[at] = {at, at};
  }

  Range operator[](Head head) const { return {this, front(head)}; }
  bool empty(Head head) const { return front(head) == Node{none}; }
  bool contains(Node node) const { return links_[slotOf(node)].next != slotOf(node); }
  Node front(Head head) const { return nodeAt(links_[headSlot(head)].next); }
  Node back(Head head) const { return nodeAt(links_[headSlot(head)].previous); }
  Node next(Node node) const { return nodeAt(links_[slotOf(node)].next); }
  Node previous(Node node) const { return nodeAt(links_[slotOf(node)].previous); }

  /// Makes room for one more node.
  void grow() { links_.push_back({static_cast<uint32_t>(links_.size()), static_cast<uint32_t>(links_.size())}); }
  void pushFront(Head head, Node node) { link(headSlot(head), slotOf(node)); }
  void pushBack(Head head, Node node) { link(links_[headSlot(head)].previous, slotOf(node)); }
  void insertAfter(Node place, Node node) { link(slotOf(place), slotOf(node)); }
  /// Does nothing if the node is in no list.
  void remove(Node node) {
    const auto [previous, next] = links_[slotOf(node)];
    links_[previous].next = next;
    links_[next].previous = previous;
    links_[slotOf(node)] = {slotOf(node), slotOf(node)};
  }

 private:
  struct Link {
    uint32_t previous;
    uint32_t next;
  };

  uint32_t headSlot(Head head) const { return indexOf(head); }
  uint32_t slotOf(Node node) const { return heads_ + indexOf(node); }
  Node nodeAt(uint32_t slot) const { return Node{slot < heads_ ? none : slot - heads_}; }
  void link(uint32_t previous, uint32_t slot) {
    links_[slot] = {previous, links_[previous].next};
    links_[links_[previous].next].previous = slot;
    links_[previous].next = slot;
  }

  std::vector<Link> links_;
  uint32_t heads_ = 0;
};

}  // namespace serialab::sim
