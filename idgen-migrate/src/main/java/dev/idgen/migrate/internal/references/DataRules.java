package dev.idgen.migrate.internal.references;

import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.Column;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Decides what a sample of the data says about a reference. */
final class DataRules {
    private static final int MIN_IDS_TO_REFUTE = 5;
    private static final int MIN_IDS_TO_DISCOVER = 10;
    private static final int MAX_KEYS_TO_PROBE = 5;

    /** What the data shows, and whether that rules the reference out. */
    record Verdict(String evidence, boolean refuted) {}

    private final Catalog catalog;
    private final DataSampler sampler;

    DataRules(Catalog catalog, DataSampler sampler) {
        this.catalog = catalog;
        this.sampler = sampler;
    }

    /**
     * Tests the claim that {@code column} refers to {@code key}. Missing parents alone refute only a weak claim, because
     * a log or an archive keeps the ids of deleted rows. Ids that the key has never reached also refute a stronger one.
     */
    Optional<Verdict> testLink(Column column, Column key, Link.Strength strength) {
        DataSampler.Sample sample = sampler.getSample(column);
        if (sample.hasOnlyNonIntegers()) {
            return Optional.of(new Verdict("no sampled value is an integer", strength != Link.Strength.USAGE));
        }
        List<Long> ids = sample.listIds();
        if (ids.isEmpty() || sampler.getHighestId(key) == 0) {
            return Optional.empty();
        }
        long existingCount = sampler.countExisting(key, ids);
        long aboveCount =
                ids.stream().filter(id -> id > sampler.getHighestId(key)).count();
        boolean fewExist = ids.size() >= MIN_IDS_TO_REFUTE && existingCount * 4 < ids.size();
        boolean refuted = switch (strength) {
            case NAME -> fewExist;
            case ID_NAME -> fewExist && aboveCount * 2 > ids.size();
            case USAGE -> false;
        };
        return Optional.of(new Verdict(
                existingCount + " of " + ids.size() + " sampled values exist in " + catalog.formatName(key.id()),
                refuted));
    }

    /**
     * Finds a key from the values alone. Any small number exists in a key without gaps, so it is not enough that all
     * values exist: either similar numbers do not, or the values reach the end of the key's range.
     */
    Optional<Link> discoverLink(Column column, List<Column> keys) {
        List<Long> ids = sampler.getSample(column).listIds();
        if (ids.size() < MIN_IDS_TO_DISCOVER) {
            return Optional.empty();
        }
        List<Long> similarIds = ids.stream()
                .flatMap(id -> Stream.of(id - 1, id / 2))
                .filter(id -> id > 0 && !ids.contains(id))
                .distinct()
                .toList();
        return keys.stream()
                .filter(key -> sampler.getHighestId(key) >= ids.getLast())
                .sorted(Comparator.comparingLong(sampler::getHighestId))
                .limit(MAX_KEYS_TO_PROBE)
                .filter(key -> sampler.countExisting(key, ids) == ids.size())
                .filter(key ->
                        (ids.size() >= 2 * MIN_IDS_TO_DISCOVER && ids.getLast() >= 0.95 * sampler.getHighestId(key))
                                || (similarIds.size() >= MIN_IDS_TO_DISCOVER / 2
                                        && sampler.countExisting(key, similarIds) <= 0.7 * similarIds.size()))
                .findFirst()
                .map(key -> new Link(key.id(), Link.Strength.USAGE, "its values"));
    }
}
