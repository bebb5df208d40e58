# The control plane: `steward server` and `steward worker`. Agents run on work hosts, never in this image.
FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY package.json npm-shrinkwrap.json .npmrc ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
# The image gets what a released package has. Under node_modules, the launcher takes it as compiled.
RUN npm run compile \
 && npm pack --silent \
 && mkdir -p /app/node_modules/steward \
 && tar -xzf steward-*.tgz -C /app/node_modules/steward --strip-components 1 \
 && npm prune --omit=dev --ignore-scripts --no-audit --no-fund \
 && mv node_modules /app/node_modules/steward/

FROM node:22-bookworm-slim
COPY --from=build /app /app
RUN ln -s /app/node_modules/steward/bin/steward.js /usr/local/bin/steward \
 && install -d -o node -g node -m 0700 /data
ENV NODE_ENV=production STEWARD_HOME=/data
USER node
WORKDIR /data
VOLUME /data
EXPOSE 7839
ENTRYPOINT ["steward"]
CMD ["server", "--host", "0.0.0.0", "--port", "7839"]
