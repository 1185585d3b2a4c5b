package dev.idgen.migrate.internal.references;

import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.Column;
import dev.idgen.migrate.internal.schema.ColumnName;
import dev.idgen.migrate.internal.schema.ForeignKey;
import dev.idgen.migrate.internal.schema.Key;
import dev.idgen.migrate.internal.schema.SqlText;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Combines the evidence of names, joins and data into the likely references to the selected keys. */
public final class ReferenceFinder {
    private final Catalog catalog;
    private final Function<TableName, List<Column>> findGeneratedKeys;
    private final TableIndex tables;
    private final NameRules nameRules;
    private final JoinScanner joins;
    private final DataSampler sampler;
    private final DataRules dataRules;
    private final List<Column> keyColumns;
    private final Map<ColumnName, List<Column>> keysByMember = new HashMap<>();
    private final Map<Column, List<Link>> linksByColumn = new HashMap<>();

    /** {@code findGeneratedKeys} returns the keys of any table, whether or not they are among {@code keys}. */
    public ReferenceFinder(
            Catalog catalog,
            List<Key> keys,
            Function<TableName, List<Column>> findGeneratedKeys,
            List<SqlText> queries,
            DataSampler sampler) {
        this.catalog = catalog;
        this.findGeneratedKeys = findGeneratedKeys;
        this.tables = new TableIndex(catalog, findGeneratedKeys);
        this.nameRules = new NameRules(catalog, tables);
        this.joins = new JoinScanner(catalog, queries);
        this.sampler = sampler;
        this.dataRules = new DataRules(catalog, sampler);
        this.keyColumns = keys.stream().map(Key::column).toList();
        keys.forEach(key ->
                key.family().keySet().forEach(member -> Catalog.appendValue(keysByMember, member.id(), key.column())));
    }

    /** Returns the selected keys that names and joins connect with {@code column}. Reads no data. */
    public Set<Column> findLinkedKeys(Column column) {
        return groupByKey(getLinks(column), column).keySet();
    }

    /** Returns the likely references in the order of the catalog, including those that the data refutes. */
    public List<LikelyReference> findReferences() {
        List<Column> candidates = catalog.getTables().stream()
                .flatMap(table -> catalog.getAllColumns(table).stream())
                .filter(column -> column.isNarrow()
                        && column.kind() != Column.Kind.ENUM
                        && !keyColumns.isEmpty()
                        && !keysByMember.containsKey(column.id())
                        && !catalog.isInherited(column)
                        && !isGeneratedKey(column))
                .toList();
        List<Column> sampledColumns = new ArrayList<>();
        for (Column column : candidates) {
            Optional<Column> typeColumn = findTypeColumn(column);
            typeColumn.ifPresent(sampledColumns::add);
            if (typeColumn.isPresent()
                    || isUnexplained(column)
                    || !findLinkedKeys(column).isEmpty()) {
                sampledColumns.add(column);
            }
        }
        sampler.readSamples(sampledColumns);
        return candidates.stream()
                .flatMap(column -> findReferences(column).stream())
                .toList();
    }

    private List<LikelyReference> findReferences(Column column) {
        List<Link> links = new ArrayList<>(getLinks(column));
        Optional<Column> typeColumn = findTypeColumn(column);
        if (typeColumn.isPresent() && !addTypeLinks(column, typeColumn.get(), links)) {
            DataSampler.Sample sample = sampler.getSample(column);
            boolean refuted = sample.complete() && sample.hasOnlyNonIntegers();
            String evidence = "a polymorphic pair with " + typeColumn.get().name()
                    + (refuted ? ", but no value is an integer" : ", which may name any table");
            return List.of(new LikelyReference(column, null, true, refuted, List.of(evidence)));
        }
        if (typeColumn.isEmpty() && isUnexplained(column)) {
            links.clear();
            dataRules.discoverLink(column, keyColumns).ifPresent(links::add);
            if (links.isEmpty() && nameRules.isNamedLikeId(column)) {
                return List.of(new LikelyReference(
                        column, null, false, false, List.of("its name, which is that of an id but matches no table")));
            }
        }
        return groupByKey(links, column).entrySet().stream()
                .map(entry -> createReference(column, entry.getKey(), entry.getValue()))
                .toList();
    }

    /**
     * Adds a link to each table that {@code typeColumn} names. Returns false if {@code column} may refer to further
     * tables. A pair such as user_id and user_type is not polymorphic unless the data shows that.
     */
    private boolean addTypeLinks(Column column, Column typeColumn, List<Link> links) {
        DataSampler.Sample types = sampler.getSample(typeColumn);
        int resolvedCount = 0;
        for (String type : types.values()) {
            List<ColumnName> targets = tables.findByClassName(type, column.table());
            resolvedCount += targets.isEmpty() ? 0 : 1;
            String evidence = "a polymorphic pair with " + typeColumn.name() + ", which names the table";
            targets.forEach(target -> links.add(new Link(target, Link.Strength.USAGE, evidence)));
        }
        return resolvedCount == 0
                ? nameRules.namesTable(column)
                : types.complete() && resolvedCount == types.values().size();
    }

    private LikelyReference createReference(Column column, Column key, List<Link> links) {
        Link.Strength strength = links.stream()
                .map(Link::strength)
                .max(Comparator.naturalOrder())
                .orElseThrow();
        Optional<DataRules.Verdict> verdict = dataRules.testLink(column, key, strength);
        return new LikelyReference(
                column,
                key.id(),
                false,
                verdict.filter(DataRules.Verdict::refuted).isPresent(),
                Stream.concat(
                                links.stream().map(Link::evidence).distinct().limit(3),
                                verdict.map(DataRules.Verdict::evidence).stream())
                        .toList());
    }

    private Map<Column, List<Link>> groupByKey(List<Link> links, Column column) {
        Map<Column, List<Link>> linksByKey = new LinkedHashMap<>();
        for (Link link : links) {
            resolveKeys(link.target(), new HashSet<>(Set.of(column.id())))
                    .forEach(key -> Catalog.appendValue(linksByKey, key, link));
        }
        return linksByKey;
    }

    /**
     * Returns the selected keys whose values {@code target} holds, as a member of a family or as a likely reference
     * itself. Joins are followed from the first column only, because a column that is joined with two keys does not
     * make them one.
     */
    private Set<Column> resolveKeys(ColumnName target, Set<ColumnName> visited) {
        Set<Column> keys = new LinkedHashSet<>(keysByMember.getOrDefault(target, List.of()));
        // Keys that share a family would each repeat the same reference.
        if (keys.stream().anyMatch(key -> key.id().equals(target))) {
            keys.removeIf(key -> !key.id().equals(target));
        }
        if (keys.isEmpty() && visited.add(target)) {
            catalog.findColumn(target)
                    .filter(column ->
                            !isGeneratedKey(column) && findTypeColumn(column).isEmpty())
                    .ifPresent(column -> findLinksWithoutJoins(column)
                            .forEach(link -> keys.addAll(resolveKeys(link.target(), visited))));
        }
        return keys;
    }

    private List<Link> getLinks(Column column) {
        return linksByColumn.computeIfAbsent(
                column,
                _ -> Stream.concat(
                                findLinksWithoutJoins(column).stream(),
                                catalog.hasForeignKey(column) ? Stream.empty() : joins.getLinks(column.id()).stream())
                        .toList());
    }

    /** A foreign key settles what a column refers to, but its parent may be a likely reference. */
    private List<Link> findLinksWithoutJoins(Column column) {
        List<Link> links = new ArrayList<>();
        for (ForeignKey key : catalog.getForeignKeysFrom(column.table())) {
            int index = key.columns().indexOf(column.name());
            if (index >= 0) {
                ColumnName parent = key.parent().column(key.parentColumns().get(index));
                links.add(new Link(parent, Link.Strength.NAME, "a foreign key to " + catalog.formatName(parent)));
            }
        }
        return links.isEmpty() ? nameRules.findLinks(column) : links;
    }

    private Optional<Column> findTypeColumn(Column column) {
        return catalog.hasForeignKey(column) ? Optional.empty() : nameRules.findTypeColumn(column);
    }

    /** Whether {@code column} holds integers for which neither names nor joins give an explanation. */
    private boolean isUnexplained(Column column) {
        ParsedName name = nameRules.parseName(column);
        boolean quantity = name.isFlagOrCount() || (!name.marked() && name.endsWithAny(Words.QUANTITIES));
        return (column.kind() == Column.Kind.INTEGER_ARRAY
                        || (column.kind() == Column.Kind.INTEGER && !Words.isPlural(column.name())))
                && !quantity
                && !column.isGenerated()
                && !tables.findKeyOf(column.table()).contains(column.id())
                && findLinksWithoutJoins(column).isEmpty()
                && findLinkedKeys(column).isEmpty();
    }

    private boolean isGeneratedKey(Column column) {
        return column.isGenerated()
                || (column.isNumeric()
                        && findGeneratedKeys.apply(column.table()).contains(column));
    }
}
