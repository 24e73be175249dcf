FROM python:3.12-slim

COPY . /source
RUN pip install --no-cache-dir /source && rm -r /source \
    && useradd --system organizer && install -d -o organizer -m 700 /data

USER organizer
ENV ORGANIZER_DATA_DIR=/data
EXPOSE 8000
CMD ["event-organizer", "serve", "--host", "0.0.0.0"]
