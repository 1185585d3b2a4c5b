package dev.idgen.testing;

import java.util.ArrayList;
import java.util.List;

/** A Redis server without persistence. Only data written by an explicit {@code SAVE} survives a restart. */
public final class RedisServer extends LocalServer {
    private final List<String> options;

    private RedisServer(List<String> options) {
        this.options = options;
    }

    public static RedisServer started(String... options) {
        RedisServer server = new RedisServer(List.of(options));
        server.start();
        return server;
    }

    @Override
    protected List<String> buildCommand() {
        List<String> command = new ArrayList<>(List.of(Programs.find("redis-server")));
        command.addAll(options);
        command.addAll(List.of("--bind", "127.0.0.1", "--port", Integer.toString(port), "--save", ""));
        return command;
    }

    @Override
    protected void checkReady() {
        cli("PING");
    }

    public String url() {
        return "redis://127.0.0.1:" + port;
    }

    /** Runs a command with redis-cli and returns the reply. An error reply throws. */
    public String cli(String... arguments) {
        List<String> command = new ArrayList<>(
                List.of(Programs.find("redis-cli"), "-e", "-h", "127.0.0.1", "-p", Integer.toString(port)));
        command.addAll(List.of(arguments));
        return Programs.run(command, "");
    }
}
