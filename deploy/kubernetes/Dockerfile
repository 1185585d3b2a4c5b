# docker build -t idgen-sample:0.1.0 -f deploy/kubernetes/Dockerfile sample-app/target
FROM eclipse-temurin:25-jre
COPY sample-app.jar /sample-app.jar
USER 1000
ENTRYPOINT ["java", "-XX:MaxRAMPercentage=50", "-jar", "/sample-app.jar"]
