"""Each smoothing method, written slowly from its definition. The oracle for the real ones."""

from collections import Counter, defaultdict


class Reference:
    def __init__(self, sentences, order, method, min_count=1):
        self.order, self.min_count = order, min_count
        self.name, _, parameter = method.partition(":")
        self.parameter = float(parameter) if parameter else None
        self.raw, neighbours = Counter(), defaultdict(set)
        for sentence in sentences:
            tokens = ["<s>", *sentence, "</s>"]
            for n in range(1, order + 1):
                for i in range(n == 1, len(tokens) - n + 1):
                    gram = tuple(tokens[i : i + n])
                    self.raw[gram] += 1
                    neighbours[gram].add(tokens[i - 1])
        self.counts = self.raw
        if "kneser-ney" in self.name:
            self.counts = {
                gram: count if len(gram) == order or gram[0] == "<s>" else len(neighbours[gram])
                for gram, count in self.raw.items()
            }
        self.vocabulary = [gram[0] for gram in self.raw if len(gram) == 1] + ["<unk>"]
        self.counts_of_counts = {
            n: Counter(count for gram, count in self.counts.items() if len(gram) == n) for n in range(1, order + 1)
        }

    def discount(self, n, count):
        t = self.counts_of_counts[n]
        if self.name == "kneser-ney":
            return self.parameter or (t[1] / (t[1] + 2 * t[2]) if t[1] and t[2] else 0.5)
        if self.name == "modified-kneser-ney":
            three = [0.5, 1, 1.5]
            if t[1] and t[2] and t[3]:
                estimated = [k - (k + 1) * (t[1] / (t[1] + 2 * t[2])) * t[k + 1] / t[k] for k in (1, 2, 3)]
                three = estimated if all(0 <= d <= k + 1 for k, d in enumerate(estimated)) else three
            return three[min(count, 3) - 1]
        if self.name != "katz" or n == 1:
            return 0
        if self.parameter:
            return self.parameter
        for top in (5, 4, 3, 2):
            if all(t[c] for c in range(1, top + 1)) and (top + 1) * t[top + 1] < t[1]:
                common = (top + 1) * t[top + 1] / t[1]
                kept = {c: ((c + 1) * t[c + 1] / t[c] - c * common) / (1 - common) for c in range(1, top + 1)}
                if all(0 <= c - kept[c] < c for c in kept):
                    return count - kept.get(count, count)
        return 0.5

    def after(self, context):
        """The distribution after a line's start and then some words."""
        history = ("<s>", *context)
        return self._after(history[max(len(history) - self.order + 1, 0) :])

    def _after(self, context):
        size = len(self.vocabulary)
        lower = self._after(context[1:]) if context else dict.fromkeys(self.vocabulary, 1 / size)
        seen = {gram[-1]: count for gram, count in self.counts.items() if gram[:-1] == context}
        total = sum(seen.values())
        kept = {
            word: count - self.discount(len(context) + 1, count)
            for word, count in seen.items()
            if not context or self.raw[(*context, word)] >= self.min_count
        }
        if self.name == "stupid-backoff":
            alpha = (self.parameter or 0.4) * bool(context)
            return {word: kept[word] / total if word in kept else alpha * lower[word] for word in lower}
        if not kept:
            return lower
        if self.name == "longest-match":
            return {word: kept.get(word, 0) / total for word in lower}
        if self.name == "add-k":
            k, pruned = self.parameter or 1, total - sum(kept.values())
            return {word: (kept.get(word, 0) + k + pruned / size) / (total + k * size) for word in lower}
        if self.name == "katz":
            total += sum(kept.values()) > total - 1e-9
            alpha = (1 - sum(kept.values()) / total) / sum(p for word, p in lower.items() if word not in kept)
            return {word: kept[word] / total if word in kept else alpha * lower[word] for word in lower}
        return {word: (kept.get(word, 0) + (total - sum(kept.values())) * lower[word]) / total for word in lower}
