package dev.idgen.forms;

import dev.idgen.InvalidConfigurationException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Encrypts ids as tokens of 22 URL-safe characters that reveal neither time nor worker, and decrypts them. It is
 * thread-safe. It is not access control: anyone who has a token can use it.
 *
 * <p>A token is one AES block: 64 fixed bits and the id. A forged token has the correct fixed bits with a probability of
 * 2^-64 for each key. The same id and key always give the same token.
 */
public final class OpaqueIds {
    /** "idgen v1" in ASCII. Tokens are stored in links, so this never changes. */
    private static final long MARK = 0x696467656e207631L;

    /** The last character has four unused bits. They must be 0, or one id would have sixteen tokens. */
    private static final String LAST_CHARACTERS = "AQgw";

    private static final int LENGTH = 22;

    private final Cipher encryptCipher;
    private final List<Cipher> decryptCiphers = new ArrayList<>();

    /**
     * Each key is 16, 24 or 32 random bytes in Base64. The first encrypts and all decrypt.
     *
     * @throws InvalidConfigurationException if there is no key, or a key is malformed
     */
    public OpaqueIds(List<String> keys) {
        if (keys.isEmpty()) {
            throw newInvalidKeyException("There is no key for opaque ids, and there is no default.");
        }
        for (int i = 0; i < keys.size(); i++) {
            decryptCiphers.add(createCipher(Cipher.DECRYPT_MODE, keys.get(i), i + 1));
        }
        encryptCipher = createCipher(Cipher.ENCRYPT_MODE, keys.getFirst(), 1);
    }

    // No message or cause may contain any part of a key.
    private static Cipher createCipher(int mode, String key, int keyNumber) {
        byte[] bytes;
        try {
            bytes = Base64.getDecoder().decode(key.strip());
        } catch (IllegalArgumentException _) {
            throw newInvalidKeyException("Key " + keyNumber + " for opaque ids is not Base64.");
        }
        if (bytes.length != 16 && bytes.length != 24 && bytes.length != 32) {
            throw newInvalidKeyException(
                    "Key " + keyNumber + " for opaque ids has " + bytes.length + " bytes, not 16, 24 or 32.");
        }
        try {
            // On a single block ECB is the plain block cipher, so its weakness does not apply.
            Cipher cipher = Cipher.getInstance("AES/ECB/NoPadding");
            cipher.init(mode, new SecretKeySpec(bytes, "AES"));
            return cipher;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every Java platform has AES", e);
        }
    }

    private static InvalidConfigurationException newInvalidKeyException(String problem) {
        return new InvalidConfigurationException(
                problem, "Generate one with `openssl rand -base64 32` and put it in idgen.opaque.keys.");
    }

    /**
     * Encrypts an id with the first key.
     *
     * @throws IllegalArgumentException if the id is negative
     */
    public String encode(long id) {
        Arguments.requireNonNegativeId(id);
        byte[] block = ByteBuffer.allocate(16).putLong(MARK).putLong(id).array();
        return Base64.getUrlEncoder().withoutPadding().encodeToString(applyCipher(encryptCipher, block));
    }

    /**
     * Decrypts a token.
     *
     * @throws IllegalArgumentException if none of the keys produced it
     */
    public long decode(String token) {
        byte[] block = decodeBase64(token);
        if (block != null) {
            for (Cipher decryptCipher : decryptCiphers) {
                ByteBuffer plaintext = ByteBuffer.wrap(applyCipher(decryptCipher, block));
                if (plaintext.getLong() == MARK) {
                    return plaintext.getLong();
                }
            }
        }
        throw new IllegalArgumentException(Arguments.quote(token)
                + " is not an id: expected the 22 characters that this application issued, unchanged.");
    }

    private static byte @Nullable [] decodeBase64(String token) {
        try {
            return token.length() == LENGTH && LAST_CHARACTERS.indexOf(token.charAt(LENGTH - 1)) >= 0
                    ? Base64.getUrlDecoder().decode(token)
                    : null;
        } catch (IllegalArgumentException _) {
            return null;
        }
    }

    private static byte[] applyCipher(Cipher cipher, byte[] block) {
        try {
            synchronized (cipher) {
                return cipher.doFinal(block);
            }
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("One whole block needs no padding", e);
        }
    }
}
